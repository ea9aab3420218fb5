package io.castlift.export;

import io.castlift.error.Message;
import io.castlift.media.StoredMediaRepository;
import io.castlift.media.reference.StoredMediaFile;
import java.io.IOException;
import java.io.InputStream;
import java.util.Optional;
import java.util.Set;
import javax.imageio.ImageIO;
import javax.imageio.ImageReader;
import javax.imageio.stream.MemoryCacheImageInputStream;

/** Validates a show's cover against the requirements of Apple Podcasts. */
final class CoverImageValidator {
    private static final int MIN_PIXELS = 1_400;
    private static final int MAX_PIXELS = 3_000;

    private CoverImageValidator() {}

    /** Returns the validation error of {@code cover}. Only the image header is read. */
    static Optional<Message> findValidationError(StoredMediaFile cover, StoredMediaRepository storedMediaRepository) {
        if (!Set.of("image/jpeg", "image/png").contains(cover.contentType())) {
            return Optional.of(Message.of("export.cover_type", cover.contentType()));
        }
        ImageReader reader =
                ImageIO.getImageReadersByMIMEType(cover.contentType()).next();
        try (InputStream in = storedMediaRepository.openContent(cover);
                var imageStream = new MemoryCacheImageInputStream(in)) {
            reader.setInput(imageStream, true, true);
            int width = reader.getWidth(0);
            int height = reader.getHeight(0);
            return width == height && width >= MIN_PIXELS && width <= MAX_PIXELS
                    ? Optional.empty()
                    : Optional.of(Message.of("export.cover_size", width, height));
        } catch (IOException e) {
            return Optional.of(Message.of("export.cover_unreadable"));
        } finally {
            reader.dispose();
        }
    }
}
