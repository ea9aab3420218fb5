package io.castlift.source.rss;

import com.rometools.rome.feed.rss.Item;
import io.castlift.source.EpisodeBuilder;
import io.castlift.source.EpisodeField;
import io.castlift.source.EpisodeFields;
import io.castlift.source.FieldType;
import io.castlift.source.SourceRecord;
import io.castlift.source.Tag;
import io.castlift.source.Transcript;
import io.castlift.source.xml.XmlElement;
import io.castlift.text.html.ShowNotesHtml;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import javax.xml.XMLConstants;
import org.jdom2.Element;
import org.jspecify.annotations.Nullable;

/**
 * Maps an RSS item or Atom entry to an episode. ROME parses the RSS text elements, and all others are read from the same
 * JDOM element. Each field's candidates are listed in order of precedence. An unconsumed child is stored as a tag.
 */
final class EpisodeMapper {

    private final EpisodeBuilder episode;
    private final ChildElementConsumer children;
    private final Item romeItem;
    private final MediaRssElements media;
    private final UrlResolver urls;
    private @Nullable XmlElement showNotesElement;

    EpisodeMapper(XmlElement item, UrlResolver urls, EpisodeBuilder episode) {
        this.episode = episode;
        this.children = new ChildElementConsumer(item.getChildElements());
        children.getAll().stream().filter(children::isPlaceholder).forEach(children::consumeChild);
        this.romeItem = RomeItemParser.parseItem(item);
        this.media = new MediaRssElements(children.getAll());
        this.urls = urls;
    }

    SourceRecord.Episode toEpisode() {
        consumeText(EpisodeField.GUID, "guid", "id");
        consumeText(EpisodeField.TITLE, "title", "itunes:title");
        media.findAll("media:title").limit(1).forEach(title -> episode.offer(EpisodeField.TITLE, title.findText()));
        mapShowNotes();
        // ROME's date parser would roll 31 February over into March.
        consumeText(EpisodeField.PUBLISHED_AT, "pubdate", "published", "dc:date", "atom:published", "updated");
        consumeText(EpisodeField.DURATION_SECONDS, "itunes:duration");
        mapEnclosure();
        mapSourceLink();
        mapNumbering();
        consumeText(EpisodeField.EPISODE_TYPE, "itunes:episodetype");
        consumeText(EpisodeField.EXPLICIT, "itunes:explicit");
        consumeText(EpisodeField.AUTHOR, "itunes:author", "dc:creator");
        children.peekEach("author", child -> episode.offer(EpisodeField.AUTHOR, ElementValues.findPersonName(child)));
        consumeValue(EpisodeField.IMAGE_URL, "itunes:image", urls::findFileUrl);
        media.findImages().forEach(image -> episode.offer(EpisodeField.IMAGE_URL, urls.findFileUrl(image)));
        consumeValue(EpisodeField.CHAPTERS_URL, "podcast:chapters", urls::findFileUrl);
        children.consumeMatching("podcast:transcript", this::addTranscript);
        children.toUnconsumedTags().forEach(episode::tag);
        addShowNotesBaseTag();
        return episode.build();
    }

    private void mapShowNotes() {
        consumeText(EpisodeField.DESCRIPTION, "description", "summary");
        consumeText(EpisodeField.BODY, "content:encoded", "content");
        // The builder's fallback to the description takes precedence over the iTunes summary.
        if (!episode.has(EpisodeField.DESCRIPTION)) {
            consumeText(EpisodeField.BODY, "itunes:summary");
        }
        if (!episode.has(EpisodeField.DESCRIPTION) && !episode.has(EpisodeField.BODY)) {
            media.findAll("media:description")
                    .forEach(text -> offerValue(EpisodeField.DESCRIPTION, text, text.findText()));
        }
    }

    private void mapEnclosure() {
        EnclosureCandidate.selectBest(children.getAll(), media).ifPresent(enclosure -> {
            XmlElement element = enclosure.element();
            episode.offer(EpisodeField.ENCLOSURE_URL, urls.findFileUrl(element));
            episode.offer(EpisodeField.ENCLOSURE_TYPE, element.findAttribute("type"));
            episode.offer(EpisodeField.ENCLOSURE_LENGTH, enclosure.findLength());
            if (element.hasKey("enclosure") || element.hasKey("link")) {
                children.consumeChild(element);
            } else {
                episode.offer(EpisodeField.DURATION_SECONDS, element.findAttribute("duration"));
            }
        });
    }

    private void mapSourceLink() {
        consumeValue(EpisodeField.SOURCE_LINK, "link", link -> urls.resolvePageUrl(link, readText(link)));
        consumeValue(
                EpisodeField.SOURCE_LINK,
                "link",
                link -> ElementValues.hasRelation(link, "alternate")
                        ? urls.resolvePageUrl(link, link.findAttribute("href"))
                        : null);
    }

    /** The podcast elements stay tags too, because they have attributes that no field stores. */
    private void mapNumbering() {
        consumeText(EpisodeField.EPISODE_NUMBER, "itunes:episode");
        children.peekEach("podcast:episode", child -> episode.offer(EpisodeField.EPISODE_NUMBER, child.findText()));
        consumeText(EpisodeField.SEASON_NUMBER, "itunes:season");
        children.peekEach("podcast:season", child -> episode.offer(EpisodeField.SEASON_NUMBER, child.findText()));
    }

    private boolean addTranscript(XmlElement element) {
        String url = urls.findFileUrl(element);
        if (url != null) {
            String type = element.findAttribute("type");
            episode.transcript(
                    new Transcript(url, type, element.findAttribute("language"), element.findAttribute("rel")));
        }
        return url != null;
    }

    /** Show notes are stored unchanged, so a tag records the base of their relative URLs, unless that is the source link. */
    private void addShowNotesBaseTag() {
        if (showNotesElement == null
                || (showNotesElement.getBaseUris().isEmpty() && episode.has(EpisodeField.SOURCE_LINK))
                || !children.getAll(EpisodeFields.BASE_URL_TAG_NAME).isEmpty()) {
            return;
        }
        Stream<String> showNotes =
                Stream.of(EpisodeField.BODY, EpisodeField.DESCRIPTION).map(episode::text);
        if (showNotes.anyMatch(ShowNotesHtml::hasRelativeUrl)) {
            urls.findPageBase(showNotesElement)
                    .map(base -> base.getOrigin() + base.toUri().getRawPath())
                    .map(url ->
                            new Tag(EpisodeFields.BASE_URL_TAG_NAME, XMLConstants.XML_NS_URI, Map.of(), url, List.of()))
                    .ifPresent(episode::tag);
        }
    }

    private @Nullable String readText(XmlElement child) {
        return switch (child.getKey()) {
            case "guid" -> getRomeItem(child).getGuid().getValue();
            case "title" -> getRomeItem(child).getTitle();
            case "link" -> getRomeItem(child).getLink();
            case "description" -> getRomeItem(child).getDescription().getValue();
            case "content:encoded" -> getRomeItem(child).getContent().getValue();
            default -> child.findText();
        };
    }

    /** ROME reads only the first child of each name, so a repeated {@code child} is parsed as an item of its own. */
    private Item getRomeItem(XmlElement child) {
        boolean isFirst = children.getAll(child.getKey()).getFirst().equals(child);
        return isFirst ? romeItem : RomeItemParser.parseItem(new Element("item").addContent(child.clone()));
    }

    private void consumeText(EpisodeField field, String... keys) {
        for (String key : keys) {
            consumeValue(field, key, this::readText);
        }
    }

    /** Sets {@code field} from the first child with {@code key} whose value is valid, and consumes that child. */
    private void consumeValue(EpisodeField field, String key, Function<XmlElement, @Nullable String> getter) {
        children.consumeMatching(
                key,
                child -> !episode.has(field)
                        && offerValue(field, child, children.escapeIfPlainText(child, getter.apply(child))));
    }

    private boolean offerValue(EpisodeField field, XmlElement source, @Nullable String text) {
        boolean accepted = episode.offer(field, text);
        if (accepted && field.getType() == FieldType.HTML) {
            showNotesElement = source;
        }
        return accepted;
    }
}
