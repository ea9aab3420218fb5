package io.castlift.media.reference;

import static java.util.Objects.requireNonNullElse;

import io.castlift.error.Message;
import io.castlift.http.url.HttpUrl;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.StreamWriteFeature;
import tools.jackson.core.json.JsonReadFeature;
import tools.jackson.databind.json.JsonMapper;

/** Extracts the image URLs from a Podcasting 2.0 chapter file. */
public final class ChapterImageParser {

    private static final int MAX_IMAGES = 5_000;
    private static final JsonMapper JSON_MAPPER =
            JsonMapper.builder().enable(JsonReadFeature.ALLOW_TRAILING_COMMA).build();

    private ChapterImageParser() {}

    /**
     * Parses and closes {@code file}.
     *
     * @param baseUrl the file's URL, against which relative image URLs are resolved
     */
    public static List<String> parseImageUrls(InputStream file, Optional<HttpUrl> baseUrl)
            throws UnusableFileException {
        Set<String> urls = new LinkedHashSet<>();
        boolean hasChapters = false;
        try (JsonParser parser = JSON_MAPPER.createParser(file)) {
            for (JsonToken token = parser.nextToken();
                    token != null && urls.size() <= MAX_IMAGES;
                    token = parser.nextToken()) {
                hasChapters |= token == JsonToken.START_ARRAY
                        && "chapters".equals(requireNonNullElse(parser.currentName(), "chapters"));
                readImageUrl(parser, baseUrl).ifPresent(urls::add);
            }
        } catch (JacksonException e) {
            throw new UnusableFileException(Message.of("media.chapters_invalid_json"));
        }
        if (!hasChapters) {
            throw new UnusableFileException(Message.of("media.chapters_missing"));
        }
        if (urls.size() > MAX_IMAGES) {
            throw new UnusableFileException(Message.of("media.chapters_too_many_images", MAX_IMAGES));
        }
        return List.copyOf(urls);
    }

    /**
     * Writes {@code file} to {@code out}, replacing each image URL with the result of {@code urlMapper} for its
     * absolute form.
     */
    public static void rewriteImageUrls(
            InputStream file, Optional<HttpUrl> baseUrl, UnaryOperator<String> urlMapper, OutputStream out) {
        try (JsonParser parser = JSON_MAPPER.createParser(file);
                var generator = JSON_MAPPER
                        .writer()
                        .without(StreamWriteFeature.AUTO_CLOSE_TARGET)
                        .createGenerator(out)) {
            for (JsonToken token = parser.nextToken(); token != null; token = parser.nextToken()) {
                Optional<String> imageUrl = readImageUrl(parser, baseUrl);
                if (imageUrl.isPresent()) {
                    generator.writeString(urlMapper.apply(imageUrl.get()));
                } else {
                    generator.copyCurrentEventExact(parser);
                }
            }
        }
    }

    private static Optional<String> readImageUrl(JsonParser parser, Optional<HttpUrl> baseUrl) {
        return parser.currentToken() == JsonToken.VALUE_STRING && "img".equals(parser.currentName())
                ? HtmlFileExtractor.resolveUrl(parser.getString().strip(), baseUrl)
                        .filter(url -> HttpUrl.parse(url).isPresent())
                : Optional.empty();
    }
}
