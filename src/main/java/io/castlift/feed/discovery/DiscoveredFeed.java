package io.castlift.feed.discovery;

import io.castlift.http.url.HttpUrl;
import io.castlift.source.Document;
import io.castlift.text.TextNormalizer;
import java.io.IOException;
import java.io.InputStream;
import org.jsoup.Jsoup;
import org.jsoup.parser.Parser;
import org.jspecify.annotations.Nullable;

/** @param podcast whether the feed has audio or video, or has no items and an {@code itunes:category} */
record DiscoveredFeed(HttpUrl url, @Nullable String title, boolean podcast) {
    /** @param prefix the first bytes of a feed, truncated at any offset */
    static DiscoveredFeed fromPrefix(Document prefix, HttpUrl url) throws IOException {
        try (InputStream in = prefix.open()) {
            var xml = Jsoup.parse(
                    in, prefix.charset() == null ? null : prefix.charset().name(), "", Parser.xmlParser());
            var title = xml.selectFirst("channel > title, feed > title");
            return new DiscoveredFeed(
                    url,
                    title == null ? null : TextNormalizer.toPlainText(TextNormalizer.truncateText(title.text(), 500)),
                    xml.selectFirst("""
                            enclosure:not([type^=image]), link[rel=enclosure]:not([type^=image]),
                            media|content[type~=^(audio|video)]""") != null
                            || (xml.selectFirst("item, entry") == null && xml.selectFirst("itunes|category") != null));
        }
    }
}
