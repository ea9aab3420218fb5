package io.castlift.export;

import io.castlift.catalog.EpisodeQueryRepository;
import io.castlift.catalog.EpisodeService;
import io.castlift.catalog.Html;
import io.castlift.catalog.ShowView;
import io.castlift.catalog.Shows;
import io.castlift.catalog.secrets.ShowSecretService;
import io.castlift.database.PostgresTransactionSettings;
import io.castlift.error.Message;
import io.castlift.error.ProblemCode;
import io.castlift.http.url.HttpUrl;
import io.castlift.http.url.UrlSecrets;
import io.castlift.media.MediaService;
import io.castlift.media.StoredMediaRepository;
import io.castlift.media.reference.FileReference;
import io.castlift.media.reference.FileReferenceExtractor;
import io.castlift.media.reference.MediaKind;
import io.castlift.media.reference.StoredMediaFile;
import io.castlift.memory.MemoryLimiter;
import io.castlift.memory.TempFileScope;
import io.castlift.source.ShowFields;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.util.Optional;
import java.util.concurrent.Semaphore;
import java.util.function.Predicate;
import org.apache.commons.io.function.Uncheck;
import org.springframework.stereotype.Service;
import org.springframework.transaction.support.TransactionTemplate;

/** Generates a show's feed and determines which stored files it references. */
@Service
public class ExportService {
    /** Each export holds a database connection while its feed is written. Additional exports block. */
    private static final int MAX_CONCURRENT_EXPORTS = 3;

    private final ShowSecretService secrets;
    private final Shows showService;
    private final FeedContentService feedContentService;
    private final EpisodeService episodeService;
    private final EpisodeQueryRepository episodeQueryRepository;
    private final StoredMediaRepository storedMediaRepository;
    private final MediaService mediaService;
    private final TransactionTemplate transactionTemplate;
    private final PostgresTransactionSettings transactionSettings;
    private final MemoryLimiter memoryLimiter;
    private final ExportHistoryRepository historyRepository;
    private final Semaphore exportPermits = new Semaphore(MAX_CONCURRENT_EXPORTS, true);

    ExportService(
            Shows showService,
            FeedContentService feedContentService,
            EpisodeService episodeService,
            EpisodeQueryRepository episodeQueryRepository,
            StoredMediaRepository storedMediaRepository,
            MediaService mediaService,
            TransactionTemplate transactionTemplate,
            PostgresTransactionSettings transactionSettings,
            MemoryLimiter memoryLimiter,
            ShowSecretService secrets,
            ExportHistoryRepository historyRepository) {
        this.historyRepository = historyRepository;
        this.secrets = secrets;
        this.showService = showService;
        this.feedContentService = feedContentService;
        this.episodeService = episodeService;
        this.episodeQueryRepository = episodeQueryRepository;
        this.storedMediaRepository = storedMediaRepository;
        this.mediaService = mediaService;
        this.transactionTemplate = transactionTemplate;
        this.transactionSettings = transactionSettings;
        this.memoryLimiter = memoryLimiter;
    }

    /**
     * Builds an export, which the caller must close.
     *
     * @param baseUrl the URL at which it will be published. If empty, no URL is rewritten.
     * @throws RequestException {@code secret_in_feed} if the export would contain a secret and {@code allowPrivate} is false
     */
    public Export prepareExport(long showId, Optional<BaseUrl> baseUrl, boolean includeDrafts, boolean allowPrivate) {
        Export export = buildExport(showId, baseUrl, includeDrafts);
        Optional<ExportReport.ExportWarning> secretWarning = export.report().findSecretWarning();
        if (secretWarning.isPresent() && !allowPrivate) {
            export.close();
            throw ProblemCode.SECRET_IN_FEED.toException(
                    "export.secret_in_feed", secretWarning.get().message());
        }
        return export;
    }

    /** Reports a secret as a warning, whereas {@link #prepareExport} throws. */
    public ExportReport createReport(long showId, Optional<BaseUrl> baseUrl, boolean includeDrafts) {
        try (Export export = buildExport(showId, baseUrl, includeDrafts)) {
            return export.report();
        }
    }

    /** Must be called after {@code export} has been written completely. */
    public void recordExport(Export export, boolean includesFiles) {
        historyRepository.recordExport(export, includesFiles);
    }

    public Optional<ExportHistoryRepository.LastExport> findLastExport(long showId) {
        return historyRepository.findByShowId(showId);
    }

    /** Rejects a private show for callers that publish an export directly, unless {@code allowPrivate} is true. */
    public void requirePublishable(long showId, boolean allowPrivate) {
        if (!allowPrivate && secrets.isPrivate(showId)) {
            throw ProblemCode.PRIVATE_SHOW.toException("export.private_show");
        }
    }

    /** For an unread feed, whose {@code itunes:block} is unknown. The show must be checked again after its import. */
    public static void requirePublishable(HttpUrl feedUrl, boolean allowPrivate) {
        if (!allowPrivate && !UrlSecrets.of(feedUrl, false).isEmpty()) {
            throw ProblemCode.PRIVATE_SHOW.toException("export.private_show");
        }
    }

    private Export buildExport(long showId, Optional<BaseUrl> baseUrl, boolean includeDrafts) {
        showService.requireExists(showId);
        var tempFiles = new TempFileScope();
        // Memory is reserved before the permit, so that an export that is blocked on memory holds no permit that a
        // small export could use.
        try (var _ = memoryLimiter.reserve(episodeQueryRepository.findMaxEpisodeSize(showId))) {
            exportPermits.acquireUninterruptibly();
            try {
                mediaService.indexPendingChanges(showId);
                return transactionTemplate.execute(status -> {
                    transactionSettings.setSnapshotIsolation();
                    return Uncheck.get(() -> buildExport(showId, baseUrl, includeDrafts, tempFiles));
                });
            } finally {
                exportPermits.release();
            }
        } catch (RuntimeException e) {
            tempFiles.close();
            throw e;
        }
    }

    private Export buildExport(long showId, Optional<BaseUrl> baseUrl, boolean includeDrafts, TempFileScope tempFiles)
            throws IOException {
        ShowView show = showService.get(showId, Html.RAW);
        FeedContentService.FeedContent content = feedContentService.loadContent(show, tempFiles);
        ShowFields fields = content.getShowFields();

        var urlResolver = new ExportUrlResolver(baseUrl, tempFiles.createList(StoredMediaFile.class));
        storedMediaRepository.forEachStoredFile(showId, urlResolver::addStoredFile);
        storedMediaRepository.forEachPreviousFile(showId, urlResolver::addPreviousFile);

        var warningCollector =
                new ExportWarningCollector(secrets.getRedactor(showId).secrets(), secrets.isPrivate(showId));
        warningCollector.validateShow(fields);
        Optional.ofNullable(fields.imageUrl())
                .flatMap(url -> urlResolver.hasStoredFile(url)
                        ? urlResolver
                                .findStoredFile(url)
                                .flatMap(cover -> CoverImageValidator.findValidationError(cover, storedMediaRepository))
                        : Optional.of(Message.of("export.cover_not_stored")))
                .ifPresent(warningCollector::addCoverWarning);

        Predicate<HttpUrl> isOnSite = storedMediaRepository.createOnSitePredicate(show);
        warningCollector.addMissingFiles(
                () -> FileReferenceExtractor.extractReferences(fields, isOnSite), fields.title(), urlResolver);
        FileChannel feedChannel = tempFiles.createFile();
        var out = new BufferedOutputStream(Channels.newOutputStream(feedChannel), 1 << 16);
        var feedUrls = new FeedUrlRewriter(secrets.listFeedUrls(showId), baseUrl);
        var rssWriter = new RssWriter(out, feedUrls.rewriteTags(content.buildChannel(urlResolver)));
        episodeService.forEachInFeed(
                showId,
                includeDrafts,
                episode -> urlResolver.runForEpisode(episode.versions().id(), () -> {
                    ItemMapper item = content.buildItem(episode, urlResolver);
                    rssWriter.writeItem(feedUrls.rewriteTags(item.buildTags()));
                    warningCollector.validateEpisode(item);
                    warningCollector.addMissingFiles(
                            () -> FileReferenceExtractor.extractReferences(item.getFields(), isOnSite),
                            item.getFields().title(),
                            urlResolver);
                }));
        rssWriter.endDocument();
        out.flush();

        urlResolver
                .getReferencedFiles()
                .flatMap(storedFile -> storedFile.imageUrls().stream())
                .filter(imageUrl -> imageUrl.equals(urlResolver.rewriteUrl(imageUrl)))
                .forEach(imageUrl ->
                        warningCollector.addMissingFile(FileReference.of(imageUrl, MediaKind.ARTWORK), null));
        warningCollector.addPreviousFilesWarning(urlResolver.countUsedPreviousFiles());
        var mediaFiles = new ExportMediaFiles(storedMediaRepository, urlResolver, tempFiles);
        SecretScanner.findFileWithSecret(secrets.getSecrets(showId), feedChannel, mediaFiles)
                .ifPresent(warningCollector::recordSecret);
        ExportReport report = warningCollector.buildReport(
                episodeQueryRepository.countExcludedFromFeed(showId, includeDrafts), mediaFiles);
        long revision = showService.getRevision(showId);
        return new Export(
                showId, revision, baseUrl, report, feedChannel, mediaFiles, content::saveIdentifiers, tempFiles);
    }
}
