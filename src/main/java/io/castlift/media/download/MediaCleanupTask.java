package io.castlift.media.download;

import io.castlift.database.PostgresTransactionSettings;
import io.castlift.media.storage.MediaStore;
import io.castlift.startup.DataDirectory;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import org.apache.commons.io.function.Uncheck;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.stereotype.Component;
import org.springframework.transaction.support.TransactionTemplate;

/** Deletes stored files and partial downloads that no row references. A failed deletion is retried. */
@Component
public class MediaCleanupTask {

    private final ObsoleteFileRepository obsoleteFileRepository;
    private final DownloadQueueRepository queueRepository;
    private final TransactionTemplate transactionTemplate;
    private final PostgresTransactionSettings transactionSettings;
    private final MediaStore mediaStore;
    private final DataDirectory dataDirectory;

    MediaCleanupTask(
            ObsoleteFileRepository obsoleteFileRepository,
            DownloadQueueRepository queueRepository,
            TransactionTemplate transactionTemplate,
            PostgresTransactionSettings transactionSettings,
            MediaStore mediaStore,
            DataDirectory dataDirectory) {
        this.obsoleteFileRepository = obsoleteFileRepository;
        this.queueRepository = queueRepository;
        this.transactionTemplate = transactionTemplate;
        this.transactionSettings = transactionSettings;
        this.mediaStore = mediaStore;
        this.dataDirectory = dataDirectory;
    }

    @Scheduled(fixedDelayString = "1s")
    void deleteFilesOfDeletedShows() {
        transactionTemplate.executeWithoutResult(status -> {
            transactionSettings.setIdleTimeout(Duration.ofMinutes(10));
            obsoleteFileRepository
                    .dequeueDeletedShowIds()
                    .forEach(showId -> Uncheck.run(() -> mediaStore.deleteShow(showId)));
        });
    }

    @Scheduled(fixedDelayString = "1s")
    public void deleteObsoleteFiles() {
        boolean hasMore = true;
        while (hasMore) {
            hasMore = transactionTemplate.execute(status -> deleteNextObsoleteFile());
        }
    }

    /** A partial download is orphaned when another node completes the file, or when the file's row is deleted. */
    @Scheduled(fixedDelayString = "5s")
    void deleteStalePartFiles() throws IOException {
        Path partDirectory = PartialDownloadFile.getDirectory(dataDirectory);
        if (!Files.isDirectory(partDirectory)) {
            return;
        }
        try (DirectoryStream<Path> partFiles = Files.newDirectoryStream(partDirectory, "[0-9]*")) {
            for (Path partFile : partFiles) {
                if (!queueRepository.isQueued(PartialDownloadFile.parseFileId(partFile))) {
                    Files.deleteIfExists(partFile);
                }
            }
        }
    }

    private boolean deleteNextObsoleteFile() {
        Optional<ObsoleteFileRepository.ObsoleteFile> nextFile = obsoleteFileRepository.dequeueFile();
        nextFile.ifPresent(file -> {
            transactionSettings.setIdleTimeout(Duration.ofMinutes(1));
            if (!obsoleteFileRepository.isInUse(file)) {
                Uncheck.run(() -> mediaStore.delete(MediaStore.buildKey(file.showId(), file.fileId(), file.sha256())));
            }
        });
        return nextFile.isPresent();
    }
}
