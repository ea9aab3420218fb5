package io.castlift.source.xml;

import io.castlift.text.TextNormalizer;
import io.castlift.text.XmlNamespaces;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import javax.xml.XMLConstants;
import javax.xml.stream.XMLStreamReader;
import org.jspecify.annotations.Nullable;

/** Resolves element names against the namespace declarations in scope. An undeclared prefix is a defect, not an error. */
final class NamespaceScope {
    private final Map<String, ElementName> nameCache = new HashMap<>();
    private final @Nullable NamespaceScope parent;
    private final Map<String, String> urisByPrefix;
    private final Set<XmlDefect> defects;

    NamespaceScope(Set<XmlDefect> defects) {
        this(null, Map.of(XMLConstants.XML_NS_PREFIX, XMLConstants.XML_NS_URI), defects);
    }

    private NamespaceScope(@Nullable NamespaceScope parent, Map<String, String> urisByPrefix, Set<XmlDefect> defects) {
        this.parent = parent;
        this.urisByPrefix = urisByPrefix;
        this.defects = defects;
    }

    /** Returns this scope extended by the {@code xmlns} attributes of {@code startTag}. */
    NamespaceScope withDeclarations(XMLStreamReader startTag) {
        Map<String, String> declarations = new HashMap<>();
        for (int i = 0; i < startTag.getAttributeCount(); i++) {
            String name = startTag.getAttributeLocalName(i);
            if (name.equals("xmlns") || name.startsWith("xmlns:")) {
                declarations.put(name.equals("xmlns") ? "" : name.substring(6), startTag.getAttributeValue(i));
            }
        }
        return declarations.isEmpty() ? this : new NamespaceScope(this, declarations, defects);
    }

    /** @param root the name of the root element, or null if {@code qualifiedName} is that name */
    ElementName resolveName(String qualifiedName, @Nullable ElementName root) {
        return nameCache.computeIfAbsent(qualifiedName, _ -> createName(qualifiedName, root));
    }

    private ElementName createName(String qualifiedName, @Nullable ElementName root) {
        String prefix = ElementName.getPrefix(qualifiedName);
        String declaredUri = findUri(prefix);
        if (declaredUri == null && !prefix.isEmpty()) {
            defects.add(XmlDefect.UNDECLARED_NAMESPACE);
        }
        String uri = TextNormalizer.trimToNull(declaredUri);
        String canonicalPrefix = XmlNamespaces.getCanonicalPrefix(prefix, uri);
        // Keys in the root's own namespace have no prefix, whichever namespace that is.
        boolean unprefixed = root == null
                || canonicalPrefix.isEmpty()
                || (prefix.equals(ElementName.getPrefix(root.qualifiedName()))
                        && Objects.equals(uri, root.namespaceUri()))
                || (canonicalPrefix.equals("atom") && root.key().equals("feed"));
        String localKey = ElementName.toLocalKey(qualifiedName);
        return new ElementName(qualifiedName, uri, unprefixed ? localKey : canonicalPrefix + ":" + localKey);
    }

    private @Nullable String findUri(String prefix) {
        String uri = urisByPrefix.get(prefix);
        return uri != null || parent == null ? uri : parent.findUri(prefix);
    }
}
