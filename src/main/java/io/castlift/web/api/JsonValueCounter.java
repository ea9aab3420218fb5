package io.castlift.web.api;

import io.castlift.error.ProblemCode;
import io.castlift.error.RequestException;
import io.castlift.source.SourceLimits;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.nio.charset.Charset;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.TokenStreamContext;
import tools.jackson.core.TokenStreamFactory;

/**
 * Counts the values of a JSON document without materializing them. A token limit alone is not sufficient: an imported tag
 * has 14 tokens, so a limit that admits 100,000 of them would admit 1,400,000 strings.
 */
final class JsonValueCounter {
    /** An imported item's tags and attributes, and a margin for the episode's other keys. */
    private static final int MAX_VALUES = SourceLimits.MAX_ITEM_NODES + 10_000;

    /** The number of keys of a tag. An array element with up to this many keys counts as one value. */
    private static final int KEYS_PER_ELEMENT = 5;

    private JsonValueCounter() {}

    /**
     * @param charset null to detect a Unicode encoding
     * @throws RequestException with the code {@code too_large} if the count exceeds {@link #MAX_VALUES}
     * @throws tools.jackson.core.JacksonException if {@code document} is malformed or violates the constraints of {@code factory}
     */
    static int countValues(InputStream document, @Nullable Charset charset, TokenStreamFactory factory) {
        try (JsonParser parser = charset == null || charset.name().startsWith("UTF-")
                ? factory.createParser(ObjectReadContext.empty(), document)
                : factory.createParser(ObjectReadContext.empty(), new InputStreamReader(document, charset))) {
            int valueCount = 0;
            for (JsonToken token = parser.nextToken(); token != null; token = parser.nextToken()) {
                if (isCounted(token, parser.streamReadContext()) && ++valueCount > MAX_VALUES) {
                    throw ProblemCode.TOO_LARGE.toException("api.too_many_values", MAX_VALUES);
                }
            }
            return valueCount;
        }
    }

    private static boolean isCounted(JsonToken token, TokenStreamContext context) {
        if (token == JsonToken.PROPERTY_NAME) {
            return !context.getParent().inArray() || context.getCurrentIndex() >= KEYS_PER_ELEMENT;
        }
        return !token.isStructEnd() && (token.isStructStart() ? context.getParent() : context).inArray();
    }
}
