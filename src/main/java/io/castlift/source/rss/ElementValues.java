package io.castlift.source.rss;

import io.castlift.source.xml.XmlElement;
import io.castlift.text.XmlNamespaces;
import org.apache.commons.lang3.ObjectUtils;
import org.jspecify.annotations.Nullable;

/** Reads the values that RSS and Atom represent in different ways. */
final class ElementValues {
    private ElementValues() {}

    /** Returns the {@code url} or {@code href} attribute, else the text or the {@code url} child. */
    static @Nullable String findUrl(XmlElement element) {
        String url = ObjectUtils.firstNonNull(element.findAttribute("url"), element.findAttribute("href"));
        return url != null ? url : findTextOrChildText(element, "url");
    }

    /** Returns the name of an Atom person, or the text of an RSS one. */
    static @Nullable String findPersonName(XmlElement person) {
        return findTextOrChildText(person, "name");
    }

    private static @Nullable String findTextOrChildText(XmlElement element, String childKey) {
        return element.getChildElements().isEmpty() ? element.findText() : element.findChildText(childKey);
    }

    static boolean hasRelation(XmlElement link, String relation) {
        return relation.equalsIgnoreCase(link.getAttributeOrDefault("rel", "alternate"));
    }

    /** An Atom title or rights element is plain text unless its {@code type} says otherwise. */
    static boolean isPlainAtomText(XmlElement element) {
        if (!element.hasKey("title") && !element.hasKey("rights")) {
            return false;
        }
        String type = element.findAttribute("type");
        if (type != null) {
            return type.equalsIgnoreCase("text") || type.equalsIgnoreCase("text/plain");
        }
        String prefix = XmlNamespaces.getCanonicalPrefix("", element.getDeclaredNamespaceUri());
        return prefix.equals("atom") && element.getChildElements().isEmpty();
    }
}
