package io.castlift.source.xml;

import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * An element's resolved name.
 *
 * @param qualifiedName the name as the document spells it
 * @param key the lowercase local name with the namespace's canonical prefix, such as {@code itunes:duration}
 */
record ElementName(String qualifiedName, @Nullable String namespaceUri, String key) {
    private static final Set<String> HTML_VOID_ELEMENTS = Set.of("br", "hr", "img", "wbr", "input", "area", "col");

    static String getPrefix(String qualifiedName) {
        return qualifiedName.substring(0, Math.max(0, qualifiedName.indexOf(':')));
    }

    static String toLocalKey(String qualifiedName) {
        return qualifiedName.substring(qualifiedName.indexOf(':') + 1).toLowerCase(Locale.ROOT);
    }

    static boolean isItem(String key) {
        return key.equals("item") || key.equals("entry");
    }

    static boolean isHtmlVoidElement(String qualifiedName) {
        return HTML_VOID_ELEMENTS.contains(qualifiedName.toLowerCase(Locale.ROOT));
    }
}
