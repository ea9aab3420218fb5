package io.castlift.text;

import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The XML namespaces that feeds use. A document may bind them to any prefix. */
public final class XmlNamespaces {
    /**
     * Only a distinctive substring of each namespace URI is compared, because real feeds vary its scheme, case and
     * version.
     */
    private static final Map<String, String> CANONICAL_PREFIXES = Map.of(
            "itunes.com/dtds/podcast", "itunes",
            "purl.org/rss/1.0/modules/content", "content",
            "purl.org/dc/elements", "dc",
            "search.yahoo.com/mrss", "media",
            "podcastindex.org/namespace", "podcast",
            "podcastindex-org/podcast-namespace", "podcast",
            "w3.org/2005/atom", "atom",
            "wordpress.org/export/", "wp");

    private XmlNamespaces() {}

    /** Returns the canonical prefix of {@code namespace}, or else {@code declaredPrefix} in lower case. */
    public static String getCanonicalPrefix(String declaredPrefix, @Nullable String namespace) {
        String lowercaseNamespace = namespace == null
                ? ""
                : TextNormalizer.truncateText(namespace, 200).toLowerCase(Locale.ROOT);
        String canonicalPrefix = declaredPrefix.toLowerCase(Locale.ROOT);
        for (var entry : CANONICAL_PREFIXES.entrySet()) {
            canonicalPrefix = lowercaseNamespace.contains(entry.getKey()) ? entry.getValue() : canonicalPrefix;
        }
        return canonicalPrefix.equals("wp") && lowercaseNamespace.contains("excerpt") ? "excerpt" : canonicalPrefix;
    }
}
