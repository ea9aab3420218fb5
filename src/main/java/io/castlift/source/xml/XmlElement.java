package io.castlift.source.xml;

import static java.util.Objects.requireNonNullElse;

import io.castlift.source.SourceLimits;
import io.castlift.source.Tag;
import io.castlift.text.TextNormalizer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jdom2.Attribute;
import org.jdom2.Content;
import org.jdom2.Element;
import org.jdom2.Namespace;
import org.jdom2.Text;
import org.jspecify.annotations.Nullable;

/**
 * A JDOM element whose JDOM name is its {@link #getKey key}, so that ROME finds it however the document spells it. The
 * {@code find} methods trim values, and return null for a blank one.
 */
public final class XmlElement extends Element {
    /** How the source document ends an element. {@link #findText} reproduces it. */
    enum EndTagStyle {
        EXPLICIT,
        SELF_CLOSING,
        OMITTED
    }

    /** Deeper descendants stay markup in a tag's text, because JSON libraries serialize recursively. */
    private static final int MAX_TAG_DEPTH = 25;

    private static final Namespace CONTENT = Namespace.getNamespace("http://purl.org/rss/1.0/modules/content/");

    final ElementName resolvedName;
    final NamespaceScope namespaceScope;
    /** Unlike the JDOM parent, this is also set for a child of the root or channel, which do not retain their children. */
    final @Nullable XmlElement enclosingElement;

    EndTagStyle endTagStyle = EndTagStyle.EXPLICIT;

    XmlElement(ElementName resolvedName, NamespaceScope namespaceScope, @Nullable XmlElement enclosingElement) {
        this.resolvedName = resolvedName;
        this.namespaceScope = namespaceScope;
        this.enclosingElement = enclosingElement;
        // ROME looks up content:encoded by its namespace, and every other element by its name alone.
        boolean isContent = resolvedName.key().equals("content:encoded");
        name = isContent ? "encoded" : resolvedName.key();
        namespace = isContent ? CONTENT : Namespace.NO_NAMESPACE;
    }

    /** Returns the lowercase name with the canonical prefix, such as {@code pubdate} or {@code itunes:duration}. */
    public String getKey() {
        return resolvedName.key();
    }

    public boolean hasKey(String key) {
        return getKey().equals(key);
    }

    public @Nullable String getDeclaredNamespaceUri() {
        return resolvedName.namespaceUri();
    }

    /** Returns the {@code xml:base} values in scope, outermost first. */
    public List<String> getBaseUris() {
        List<String> baseUris = new ArrayList<>();
        for (XmlElement element = this; element != null; element = element.enclosingElement) {
            String baseUri = element.findAttribute("xml:base");
            if (baseUri != null) {
                baseUris.add(baseUri);
            }
        }
        return baseUris.reversed();
    }

    /** Matches {@code qualifiedName} case-insensitively. */
    public @Nullable String findAttribute(String qualifiedName) {
        for (Attribute attribute : listAttributes()) {
            if (attribute.getName().equalsIgnoreCase(qualifiedName)) {
                return TextNormalizer.trimToNull(attribute.getValue());
            }
        }
        return null;
    }

    /** As {@link #findAttribute}, but returns {@code defaultValue} for an absent or blank attribute. */
    public String getAttributeOrDefault(String qualifiedName, String defaultValue) {
        return requireNonNullElse(findAttribute(qualifiedName), defaultValue);
    }

    public List<XmlElement> getChildElements() {
        List<XmlElement> children = new ArrayList<>();
        for (Content node : getContent()) {
            if (node instanceof XmlElement child) {
                children.add(child);
            }
        }
        return children;
    }

    public List<XmlElement> getChildElements(String key) {
        return getChildElements().stream().filter(child -> child.hasKey(key)).toList();
    }

    /** Returns the first non-blank text among the children with {@code key}. */
    public @Nullable String findChildText(String key) {
        return getChildElements(key).stream()
                .map(XmlElement::findText)
                .filter(Objects::nonNull)
                .findFirst()
                .orElse(null);
    }

    /** Returns the text, with child elements serialized as markup. */
    public @Nullable String findText() {
        if (getContentSize() == 1 && getContent(0) instanceof Text text) {
            return TextNormalizer.trimToNull(text.getText());
        }
        var out = new StringBuilder();
        for (Content node : getContent()) {
            if (node instanceof XmlElement child) {
                child.appendMarkup(out);
            } else {
                out.append(node.getValue());
            }
        }
        return TextNormalizer.trimToNull(out.toString());
    }

    /** Includes child markup, which ROME would otherwise drop from show notes that contain unescaped HTML. */
    @Override
    public String getText() {
        return requireNonNullElse(findText(), "");
    }

    /** Converts an element that maps to no field to its stored form. */
    public Tag toTag() {
        return toTag(1);
    }

    private Tag toTag(int depth) {
        Map<String, String> attributes = new LinkedHashMap<>();
        for (Attribute attribute : listAttributes()) {
            if (!attribute.getName().startsWith("xmlns")) {
                attributes.put(attribute.getName(), attribute.getValue());
            }
        }
        boolean isLeaf = depth == MAX_TAG_DEPTH;
        List<XmlElement> children = isLeaf ? List.of() : getChildElements();
        return new Tag(
                resolvedName.qualifiedName(),
                resolvedName.namespaceUri(),
                attributes.isEmpty() ? Map.of() : Collections.unmodifiableMap(attributes),
                isLeaf ? findText() : TextNormalizer.trimToNull(super.getText()),
                children.stream().map(child -> child.toTag(depth + 1)).toList());
    }

    /** Avoids the list that {@link #getAttributes} allocates for an element without attributes. */
    private List<Attribute> listAttributes() {
        return hasAttributes() ? getAttributes() : List.of();
    }

    /** XMLOutputter would add omitted end tags, and has no size limit although escaping can expand a text sixfold. */
    private void appendMarkup(StringBuilder out) {
        out.append('<').append(resolvedName.qualifiedName());
        for (Attribute attribute : listAttributes()) {
            out.append(' ').append(attribute.getName()).append("=\"");
            appendEscaped(attribute.getValue(), true, out);
            out.append('"');
        }
        out.append(endTagStyle == EndTagStyle.SELF_CLOSING ? "/>" : ">");
        for (Content node : getContent()) {
            if (node instanceof XmlElement child) {
                child.appendMarkup(out);
            } else {
                appendEscaped(node.getValue(), false, out);
            }
        }
        if (endTagStyle == EndTagStyle.EXPLICIT) {
            out.append("</").append(resolvedName.qualifiedName()).append('>');
        }
    }

    private static void appendEscaped(String text, boolean escapeQuotes, StringBuilder out) {
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            switch (c) {
                case '&' -> out.append("&amp;");
                case '<' -> out.append("&lt;");
                case '"' -> out.append(escapeQuotes ? "&quot;" : "\"");
                default -> out.append(c);
            }
            SourceLimits.checkItemSize(out.length());
        }
    }
}
