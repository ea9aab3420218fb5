package io.castlift.podcastspec;

/**
 * The channel tags without which a podcast directory rejects a feed, from Apple's "A Podcaster's Guide to RSS" and
 * Spotify's "Podcast Delivery Specification".
 */
public enum RequiredTag {
    TITLE("title", "title"),
    DESCRIPTION("description", "description"),
    IMAGE("itunes:image", "cover"),
    LANGUAGE("language", "language"),
    CATEGORY("itunes:category", "category"),
    EXPLICIT("itunes:explicit", "explicit rating"),
    LINK("link", "website"),
    AUTHOR("itunes:author", "author");

    private final String tagName;
    private final String displayName;

    RequiredTag(String tagName, String displayName) {
        this.tagName = tagName;
        this.displayName = displayName;
    }

    public String getTagName() {
        return tagName;
    }

    /** Returns the tag's name for user-facing messages. */
    public String getDisplayName() {
        return displayName;
    }

    public String getDirectoryName() {
        return this == LINK || this == AUTHOR ? "Spotify" : "Apple Podcasts";
    }
}
