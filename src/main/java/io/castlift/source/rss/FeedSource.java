package io.castlift.source.rss;

import io.castlift.http.url.HttpUrl;
import io.castlift.source.Document;
import io.castlift.source.ErrorCode;
import io.castlift.source.ImportOptions;
import io.castlift.source.RecordSink;
import io.castlift.source.Source;
import io.castlift.source.Tag;
import io.castlift.source.WarningCode;
import io.castlift.source.xml.ElementReader;
import io.castlift.source.xml.XmlElement;
import java.io.IOException;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.springframework.stereotype.Component;

/** RSS 0.9x, 1.0 and 2.0, and Atom. */
@Component
public class FeedSource implements Source {
    public static final String NAME = "feed";

    private static final Set<String> ROOT_KEYS = Set.of("rss", "feed", "rdf", "channel");
    private static final Pattern ROOT_TAG = Pattern.compile("(?i)<(?:\\w+:)?(?:rss|feed|rdf)[\\s>]");

    private static final Pattern FIRST_ITEM = Pattern.compile("(?i)<(?:\\w+:)?(?:item|entry)[\\s>]");
    private static final Pattern BUILD_TIME =
            Pattern.compile("(?i)<(" + String.join("|", Tag.BUILD_TIME_KEYS) + ")>[\\w\\s,:.+-]{0,60}</\\1>");

    @Override
    public String name() {
        return NAME;
    }

    @Override
    public String description() {
        return "A podcast feed: RSS or Atom";
    }

    @Override
    public boolean isLive() {
        return true;
    }

    @Override
    public Recognition recognise(Document document) throws IOException {
        return hasFeedRootTag(document) ? Recognition.LIKELY : Recognition.LAST_RESORT;
    }

    public static boolean hasFeedRootTag(Document document) throws IOException {
        return ROOT_TAG.matcher(document.head()).find();
    }

    @Override
    public String withoutBuildTime(String head) {
        Matcher item = FIRST_ITEM.matcher(head);
        return item.find()
                ? BUILD_TIME.matcher(head.substring(0, item.start())).replaceAll("") + head.substring(item.start())
                : head;
    }

    @Override
    public void read(Document document, ImportOptions options, RecordSink sink) throws IOException {
        var urls = new UrlResolver(document.address());
        var channel = new FeedChannelMapper(urls, sink);
        var limitDetector = new ItemLimitDetector();
        var reader = new ElementReader(document, ROOT_KEYS);
        try {
            boolean hasRoot = reader.readElements(element -> {
                List<XmlElement> items = findItems(element);
                if (items.isEmpty()) {
                    channel.addElement(element);
                }
                for (XmlElement item : items) {
                    var episode = new EpisodeMapper(item, urls, reader.createEpisodeBuilder(item)).toEpisode();
                    limitDetector.addEpisode(episode.fields());
                    sink.add(episode);
                }
            });
            if (!hasRoot) {
                throw NonFeedDiagnostics.createException(document);
            }
        } finally {
            // A partial import of a truncated document needs the show's fields and the warnings too.
            sink.describeShow(channel.toShowFields());
            reader.reportWarnings(sink);
        }
        boolean hasItems = limitDetector.getItemCount() > 0;
        if (!hasItems && !channel.hasIdentifyingElement()) {
            throw ErrorCode.NOT_RSS.toException("source.empty_feed");
        }
        HttpUrl url = document.address();
        if (url != null && hasItems && channel.isGeneratedByWordPress() && !channel.hasPaginationLink()) {
            WordPressPagination.getNextPageUrl(url, document.page()).ifPresent(sink::possibleNextPage);
        }
        if (document.page() == 0 && !channel.hasPaginationLink()) {
            limitDetector.findLimitEvidence().ifPresent(evidence -> sink.warn(WarningCode.MAYBE_CAPPED, evidence));
        }
    }

    /** Returns {@code element} if it is an item, else its child items if one of them has an enclosure. */
    private static List<XmlElement> findItems(XmlElement element) {
        if (element.hasKey("item") || element.hasKey("entry")) {
            return List.of(element);
        }
        List<XmlElement> items = element.getChildElements("item");
        boolean hasEnclosure = items.stream().anyMatch(item -> item.getChild("enclosure") != null);
        return hasEnclosure ? items : List.of();
    }
}
