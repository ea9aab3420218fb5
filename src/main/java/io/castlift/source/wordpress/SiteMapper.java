package io.castlift.source.wordpress;

import static java.util.Objects.requireNonNullElse;

import io.castlift.source.EpisodeBuilder;
import io.castlift.source.EpisodeField;
import io.castlift.source.RecordSink;
import io.castlift.source.ShowFields;
import io.castlift.source.SourceLimits;
import io.castlift.source.SourceRecord;
import io.castlift.source.xml.XmlElement;
import io.castlift.text.TextNormalizer;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** Maps the site metadata and the authors of a WordPress export. */
final class SiteMapper {

    private static final Set<String> RETAINED_KEYS = Set.of(
            "title",
            "link",
            "description",
            "language",
            "wp:wxr_version",
            "wp:base_blog_url",
            "itunes:author",
            "itunes:owner",
            "itunes:image",
            "podcast:guid");

    private final Map<String, XmlElement> elements = new HashMap<>();
    private final Map<String, String> namesByLogin = new HashMap<>();
    private final Set<String> emittedLogins = new HashSet<>();
    private final RecordSink sink;
    private @Nullable String siteUrl;

    SiteMapper(RecordSink sink) {
        this.sink = sink;
    }

    void addElement(XmlElement element) {
        if (RETAINED_KEYS.contains(element.getKey())) {
            elements.putIfAbsent(element.getKey(), element);
            SourceLimits.checkShowSize(elements.values().stream()
                    .mapToLong(retainedElement -> StringUtils.length(retainedElement.findText()))
                    .sum());
        }
        String login = element.hasKey("wp:author") ? element.findChildText("wp:author_login") : null;
        if (login != null) {
            String name = TextNormalizer.toPlainText(element.findChildText("wp:author_display_name"));
            namesByLogin.put(login, requireNonNullElse(name, login));
        }
    }

    boolean isExport() {
        return elements.containsKey("wp:wxr_version");
    }

    /** Every WordPress site numbers its posts from 1, so {@code localId} is prefixed with the site URL. */
    String qualifyId(String localId) {
        if (siteUrl == null) {
            siteUrl = requireNonNullElse(getText("wp:base_blog_url"), requireNonNullElse(getText("link"), ""))
                    .replaceAll("^https?://(www\\.)?|/$", "");
        }
        return siteUrl + "/" + localId;
    }

    /** Only episode authors are emitted as people, because the site's other users are unrelated to the show. */
    void addAuthor(String login, EpisodeBuilder episode) {
        String name = namesByLogin.getOrDefault(login, login);
        if (emittedLogins.add(login)) {
            sink.add(new SourceRecord.Person(qualifyId(login), name));
        }
        episode.byPerson(qualifyId(login)).offer(EpisodeField.AUTHOR, name);
    }

    ShowFields toShowFields() {
        XmlElement owner = elements.get("itunes:owner");
        XmlElement image = elements.get("itunes:image");
        return new ShowFields(
                TextNormalizer.toPlainText(getText("title")),
                TextNormalizer.toPlainText(getText("description")),
                TextNormalizer.toPlainText(getText("itunes:author")),
                owner == null ? null : TextNormalizer.toPlainText(owner.findChildText("itunes:name")),
                owner == null ? null : owner.findChildText("itunes:email"),
                getText("language"),
                null,
                getText("link"),
                image == null ? null : image.findAttribute("href"),
                null,
                List.of(),
                null,
                getText("podcast:guid"),
                List.of());
    }

    private @Nullable String getText(String key) {
        XmlElement element = elements.get(key);
        return element == null ? null : element.findText();
    }
}
