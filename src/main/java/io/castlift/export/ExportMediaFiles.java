package io.castlift.export;

import static java.util.Objects.requireNonNull;

import io.castlift.http.url.HttpUrl;
import io.castlift.media.StoredMediaRepository;
import io.castlift.media.reference.ChapterImageParser;
import io.castlift.media.reference.StoredMediaFile;
import io.castlift.memory.TempFileScope;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.function.Uncheck;

/** The stored files that an exported feed references. A chapter file is exported with its image URLs rewritten. */
final class ExportMediaFiles {
    /** A stored file with the size and hash of its exported content. */
    record MeasuredFile(StoredMediaFile storedFile, long size, String sha256) {}

    private final StoredMediaRepository storedMediaRepository;
    private final ExportUrlResolver urlResolver;
    private final List<MeasuredFile> files;

    ExportMediaFiles(
            StoredMediaRepository storedMediaRepository, ExportUrlResolver urlResolver, TempFileScope tempFiles) {
        this.storedMediaRepository = storedMediaRepository;
        this.urlResolver = urlResolver;
        this.files = tempFiles.createList(MeasuredFile.class);
        urlResolver.getReferencedFiles().forEach(file -> files.add(measureFile(file)));
    }

    int countFiles() {
        return files.size();
    }

    long sumBytes() {
        return files.stream().mapToLong(MeasuredFile::size).sum();
    }

    Stream<ExportFile> streamFiles(Predicate<String> contentTypeFilter) {
        return files.stream()
                .filter(file -> contentTypeFilter.test(file.storedFile().contentType()))
                .map(file -> new ExportFile(
                        file.storedFile().path(),
                        file.size(),
                        file.sha256(),
                        out -> writeContent(file.storedFile(), out)));
    }

    private void writeContent(StoredMediaFile file, OutputStream out) throws IOException {
        try (InputStream in = storedMediaRepository.openContent(file)) {
            if (file.imageUrls().isEmpty()) {
                IOUtils.copyLarge(in, out, new byte[(int) Math.min(Export.BUFFER_SIZE, file.size() + 1)]);
            } else {
                ChapterImageParser.rewriteImageUrls(
                        in, HttpUrl.parse(file.sourceUrl()), url -> requireNonNull(urlResolver.rewriteUrl(url)), out);
            }
        }
    }

    private MeasuredFile measureFile(StoredMediaFile file) {
        if (file.imageUrls().isEmpty()) {
            return new MeasuredFile(file, file.size(), file.sha256());
        }
        ExportFile rewritten = Uncheck.get(() -> ExportFile.fromContent(file.path(), out -> writeContent(file, out)));
        return new MeasuredFile(file, rewritten.size(), rewritten.sha256());
    }
}
