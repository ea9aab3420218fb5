package io.castlift.source.wordpress;

import static java.util.Objects.requireNonNullElse;

import io.castlift.source.Document;
import io.castlift.source.ErrorCode;
import io.castlift.source.ImportOptions;
import io.castlift.source.RecordSink;
import io.castlift.source.ShowFields;
import io.castlift.source.Source;
import io.castlift.source.xml.ElementReader;
import io.castlift.source.xml.XmlElement;
import java.io.IOException;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.springframework.stereotype.Component;

/** Reads episodes from Seriously Simple Podcasting, PowerPress, or core WordPress enclosures and players. */
@Component
class WordPressSource implements Source {

    private static final Set<String> ROOT_KEYS = Set.of("rss");
    private static final Pattern WXR_VERSION_TAG = Pattern.compile("(?i)<\\w+:wxr_version[\\s>]");

    @Override
    public String name() {
        return "wordpress";
    }

    @Override
    public String description() {
        return "A WordPress export (Tools, Export) of a site with a podcast";
    }

    @Override
    public Recognition recognise(Document document) throws IOException {
        String head = document.head();
        Matcher versionMatcher = WXR_VERSION_TAG.matcher(head);
        int firstItemIndex = head.indexOf("<item>");
        return versionMatcher.find() && (firstItemIndex < 0 || versionMatcher.start() < firstItemIndex)
                ? Recognition.CERTAIN
                : Recognition.NO;
    }

    @Override
    public void read(Document document, ImportOptions options, RecordSink sink) throws IOException {
        var siteMapper = new SiteMapper(sink);
        var termRegistry = new TermRegistry(siteMapper, sink, options.series());
        var exportValidator = new ExportValidator();
        var audioExtractor = new EmbeddedAudioExtractor();
        var reader = new ElementReader(document, ROOT_KEYS);
        Function<XmlElement, PostMapper> createPostMapper =
                post -> new PostMapper(post, siteMapper, termRegistry, sink, reader.createEpisodeBuilder(post));
        try {
            reader.readElements(element -> {
                switch (element.getKey()) {
                    case "item" ->
                        createPostMapper.apply(element).emitUnlessPlayerOnly(exportValidator, audioExtractor);
                    case "wp:category", "wp:term" -> termRegistry.addTermElement(element);
                    default -> siteMapper.addElement(element);
                }
            });
        } finally {
            ShowFields show =
                    ShowFields.ofTitle(termRegistry.findSelectedTitle()).withDefaults(siteMapper.toShowFields());
            sink.describeShow(show);
            sink.defaultSeries(requireNonNullElse(show.title(), "Podcast"));
            reader.reportWarnings(sink);
        }
        if (!siteMapper.isExport()) {
            throw ErrorCode.UNREADABLE_SOURCE.toException("source.not_wordpress_export");
        }
        if (audioExtractor.hasDeferredPosts()) {
            new ElementReader(document, ROOT_KEYS).readElements(element -> {
                if (element.hasKey("item")) {
                    createPostMapper.apply(element).emitIfPlayerOnly(exportValidator, audioExtractor);
                }
            });
        }
        termRegistry.validateFilter();
        exportValidator.reportTo(sink);
    }
}
