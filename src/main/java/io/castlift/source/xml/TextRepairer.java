package io.castlift.source.xml;

import io.castlift.source.ErrorCode;
import io.castlift.source.SourceLimits;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jdom2.Verifier;
import org.jsoup.nodes.Entities;

/** Repairs characters, references and attribute lists, and inlines the entities that the DOCTYPE declares. */
final class TextRepairer {
    private static final Pattern REFERENCE = Pattern.compile("&(?:#([xX]\\p{XDigit}{1,7}|\\d{1,8})|([\\w.-]{1,38}));");
    private static final Set<String> PREDEFINED_ENTITIES = Set.of("lt", "gt", "amp", "quot", "apos");
    private static final Pattern VALID_ATTRIBUTES =
            Pattern.compile("(?: ++[^ =\"']++ *+= *+(?:\"[^\"]*+\"|'[^']*+'))*+ *+");
    private static final Pattern NEXT_ATTRIBUTE_START = Pattern.compile(" [\\w:-]++=([\"']) *+$");
    private static final Pattern LENIENT_ATTRIBUTE =
            Pattern.compile("([^ =/]++)(?: *+= *+(?:\"([^\"]*+)\"?|'([^']*+)'?|([^ ]++)))?");

    private final Map<String, String> declaredEntities = new HashMap<>();
    private final Set<XmlDefect> defects;
    private long expandedLength;
    private char previousCharacter;

    TextRepairer(Set<XmlDefect> defects) {
        this.defects = defects;
    }

    static boolean isValidName(String name) {
        return Verifier.checkXMLName(name) == null && !name.startsWith(":");
    }

    /** Normalizes the line ends in the next {@code count} characters, and removes the characters that XML forbids. */
    String repairCharacters(char[] chars, int count) {
        int length = 0;
        for (int i = 0; i < count; i++) {
            char c = chars[i];
            if (!isAllowed(c)) {
                defects.add(XmlDefect.FORBIDDEN_CHARACTER);
            } else if (c != '\n' || previousCharacter != '\r') {
                chars[length++] = c == '\r' ? '\n' : c;
            }
            previousCharacter = c;
        }
        return new String(chars, 0, length);
    }

    void declareEntity(String name, String value) {
        countExpansion(name.length() + value.length() + 100);
        declaredEntities.putIfAbsent(name, repairText(value));
    }

    /** Returns {@code text} as well-formed character data. */
    String repairText(String text) {
        var out = new StringBuilder();
        Matcher reference = REFERENCE.matcher(text);
        int copiedEnd = 0;
        for (int index = text.indexOf('&'); index >= 0; index = text.indexOf('&', index + 1)) {
            // Fast path for the two references that dominate escaped HTML.
            if (!text.startsWith("&lt;", index) && !text.startsWith("&gt;", index)) {
                boolean matches = reference.region(index, text.length()).lookingAt();
                out.append(text, copiedEnd, index);
                out.append(matches ? repairReference(reference) : recordDefect(XmlDefect.BARE_AMPERSAND, "&amp;"));
                copiedEnd = matches ? reference.end() : index + 1;
                SourceLimits.checkItemSize(out.length());
            }
        }
        String repaired = (out + text.substring(copiedEnd)).replace("<", "&lt;").replace(">", "&gt;");
        // References to the two surrogates of an emoji are joined by now. An unpaired surrogate is dropped.
        return defects.contains(XmlDefect.FORBIDDEN_CHARACTER) ? repaired.replaceAll("\\p{Cs}", "") : repaired;
    }

    /** Returns a well-formed attribute list. Drops an attribute without a value or valid name, and a duplicate. */
    String repairAttributes(String source) {
        Map<String, String> attributes = new LinkedHashMap<>();
        Matcher attribute = LENIENT_ATTRIBUTE.matcher(
                restoreClosingQuote(source.replace('\n', ' ').replace('\t', ' ')));
        while (attribute.find()) {
            for (int group = 2; group <= attribute.groupCount(); group++) {
                if (attribute.group(group) != null && isValidName(attribute.group(1))) {
                    attributes.putIfAbsent(attribute.group(1), repairText(attribute.group(group)));
                }
            }
            if (attributes.size() > ElementParser.MAX_ATTRIBUTE_COUNT) {
                throw ErrorCode.TOO_LARGE.toException("source.too_many_attributes", ElementParser.MAX_ATTRIBUTE_COUNT);
            }
        }
        return attributes.entrySet().stream()
                .map(entry -> " " + entry.getKey() + "=\"" + entry.getValue().replace("\"", "&quot;") + '"')
                .collect(Collectors.joining());
    }

    /** A value without its closing quote appears to end with the next attribute's name and opening quote. */
    private String restoreClosingQuote(String attributes) {
        Matcher valid = VALID_ATTRIBUTES.matcher(attributes);
        if (!valid.lookingAt() || valid.end() == attributes.length()) {
            return attributes;
        }
        defects.add(XmlDefect.MALFORMED_ATTRIBUTE);
        Matcher next = NEXT_ATTRIBUTE_START.matcher(attributes).region(0, valid.end());
        if (!next.find()) {
            return attributes;
        }
        String restored = attributes.substring(0, next.start()) + next.group(1) + attributes.substring(next.start());
        return VALID_ATTRIBUTES.matcher(restored).matches() ? restored : attributes;
    }

    private String repairReference(Matcher reference) {
        String number = reference.group(1);
        String name = reference.group(2);
        if (number != null) {
            int codePoint =
                    Character.isDigit(number.charAt(0)) ? Integer.parseInt(number) : Integer.decode("0" + number);
            if (!isAllowed(codePoint) || Character.getType(codePoint) == Character.SURROGATE) {
                return recordDefect(
                        XmlDefect.FORBIDDEN_CHARACTER, isAllowed(codePoint) ? Character.toString(codePoint) : "");
            }
            return StrictPassValidator.isC1Control(codePoint)
                    ? decodeAsHtml(reference.group())
                    : "&#" + codePoint + ";";
        } else if (PREDEFINED_ENTITIES.contains(name)) {
            return reference.group();
        } else if (declaredEntities.containsKey(name)) {
            countExpansion(declaredEntities.get(name).length());
            return declaredEntities.get(name);
        }
        return Entities.isNamedEntity(name)
                ? recordDefect(XmlDefect.HTML_ENTITY, decodeAsHtml(reference.group()))
                : recordDefect(XmlDefect.BARE_AMPERSAND, "&amp;" + name + ";");
    }

    private static String decodeAsHtml(String reference) {
        return Entities.unescape(reference)
                .codePoints()
                .mapToObj(c -> "&#" + c + ";")
                .collect(Collectors.joining());
    }

    /** Limits the total size of entity expansions, where Woodstox could limit only their number. */
    private void countExpansion(int length) {
        expandedLength += length;
        SourceLimits.checkItemSize(expandedLength);
    }

    private String recordDefect(XmlDefect defect, String replacement) {
        defects.add(defect);
        return replacement;
    }

    private static boolean isAllowed(int c) {
        return c >= ' ' ? c != 0xFFFE && c != 0xFFFF && c <= 0x10FFFF : c == '\n' || c == '\t' || c == '\r';
    }
}
