package io.castlift.source.xml;

/** A kind of malformed XML that is repaired, with its description in the {@code repaired_xml} warning. */
enum XmlDefect {
    BARE_AMPERSAND("a bare ampersand"),
    BARE_ANGLE_BRACKET("a bare angle bracket"),
    FORBIDDEN_CHARACTER("a forbidden character"),
    MALFORMED_ATTRIBUTE("a malformed attribute"),
    HTML_ENTITY("an HTML entity"),
    UNCLOSED_CDATA("an unclosed CDATA section"),
    UNBALANCED_TAG("an unclosed or stray tag"),
    UNDECLARED_NAMESPACE("an undeclared namespace"),
    CONTENT_OUTSIDE_ROOT("text outside the root element");

    final String description;

    XmlDefect(String description) {
        this.description = description;
    }
}
