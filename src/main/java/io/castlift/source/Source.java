package io.castlift.source;

import java.io.IOException;

/**
 * One input format for episodes. An add-on registers an implementation as a Spring bean.
 *
 * <p>A source only reads. The engine determines which records are new, orders and stores them, and records each
 * outcome. One instance serves concurrent imports, so it must be stateless.
 */
public interface Source {

    /**
     * A source's confidence that a document has its format. The source with the highest confidence reads the document.
     */
    enum Recognition {
        NO,
        /** The format is not recognized, but the source can report a useful error to the user. */
        LAST_RESORT,
        POSSIBLE,
        /** The document is in a generic format that the source supports. */
        LIKELY,
        /** The document contains this source's format marker. */
        CERTAIN
    }

    /**
     * Returns the value that callers pass as {@code source}. It scopes the ids of this source's records, so it must
     * never change.
     */
    String name();

    /** Returns a one-line description for users who select a source. */
    String description();

    /** Detects the format of {@code document} from its {@link Document#head() head}. */
    Recognition recognise(Document document) throws IOException;

    /**
     * Emits every record of {@code document} to {@code sink}, in any order.
     *
     * @throws ImportException with the cause and its remedy, if the document cannot be read completely
     */
    void read(Document document, ImportOptions options, RecordSink sink) throws IOException;

    /**
     * Removes build timestamps from {@code prefix}, the document's first bytes as ISO-8859-1 text. A sync skips a
     * document that is otherwise identical to the previous one.
     */
    default String withoutBuildTime(String prefix) {
        return prefix;
    }

    /** Whether a URL in this format continues to serve new episodes, so that a show can sync from it. */
    default boolean isLive() {
        return false;
    }
}
