package io.castlift.testing;

import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Builds RSS documents for tests. */
public final class FeedFixtures {

    private FeedFixtures() {}

    public static String buildItem(Object key, String... extraTags) {
        return "<item><title>Episode %s</title><guid>ep-%s</guid><enclosure url=\"https://example.com/%s.mp3\" length=\"1000\" type=\"audio/mpeg\"/>%s</item>"
                .formatted(key, key, key, String.join("", extraTags));
    }

    /** Builds an item with one element for each non-null argument. */
    public static String buildCustomItem(String guid, String title, String audioUrl, String date) {
        return "<item>" + (guid == null ? "" : "<guid>" + guid + "</guid>")
                + (title == null ? "" : "<title>" + title + "</title>")
                + (audioUrl == null ? "" : "<enclosure url=\"" + audioUrl + "\" type=\"audio/mpeg\"/>")
                + (date == null ? "" : "<pubDate>" + date + "</pubDate>") + "</item>";
    }

    public static String buildItems(int firstNumber, int count) {
        return IntStream.range(firstNumber, firstNumber + count)
                .mapToObj(FeedFixtures::buildItem)
                .collect(Collectors.joining());
    }

    public static String buildNumberedFeed(int count) {
        return buildRss(buildItems(0, count));
    }

    public static String buildNextLink(String url) {
        return "<atom:link rel=\"next\" href=\"" + url + "\"/>";
    }

    public static String buildRss(String... content) {
        return """
                <?xml version="1.0" encoding="UTF-8"?>
                <rss version="2.0" xmlns:itunes="http://www.itunes.com/dtds/podcast-1.0.dtd" xmlns:atom="http://www.w3.org/2005/Atom"
                     xmlns:content="http://purl.org/rss/1.0/modules/content/" xmlns:podcast="https://podcastindex.org/namespace/1.0">
                <channel><title>Harbour Lantern</title>""" + String.join("", content) + "</channel></rss>";
    }
}
