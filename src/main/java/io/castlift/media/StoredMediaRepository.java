package io.castlift.media;

import static java.util.Objects.requireNonNullElse;

import io.castlift.catalog.ShowView;
import io.castlift.http.url.HttpUrl;
import io.castlift.media.reference.FileReferenceExtractor;
import io.castlift.media.reference.MediaKind;
import io.castlift.media.reference.StoredMediaFile;
import io.castlift.media.storage.MediaStore;
import java.io.IOException;
import java.io.InputStream;
import java.sql.Array;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Repository;

/** Finds a show's stored files by source URL. */
@Repository
public class StoredMediaRepository {
    /**
     * The stored file that an episode uses while the download of {@code url}, which a sync added, is pending or has failed.
     *
     * @param episodeId 0 for the show itself
     * @param storedUrl the URL of the stored file, which is {@code url} if only the length or duration has changed
     */
    public record PreviousFile(long episodeId, String url, String storedUrl) {}

    private final JdbcClient jdbc;
    private static final String SELECT = """
            select f.*, case when kind = 'CHAPTERS' then array(select source_url from media_ref where chapters_id = f.id and not replaced) end as image_urls
            """;

    private final UploadsDirectory uploadsDirectory;
    private final MediaStore mediaStore;

    StoredMediaRepository(JdbcClient jdbc, UploadsDirectory uploadsDirectory, MediaStore mediaStore) {
        this.jdbc = jdbc;
        this.uploadsDirectory = uploadsDirectory;
        this.mediaStore = mediaStore;
    }

    /** Returns a predicate for the URLs in show notes that belong to {@code show} and are therefore migrated. */
    public Predicate<HttpUrl> createOnSitePredicate(ShowView show) {
        List<HttpUrl> siteUrls = Stream.of(show.fields().link(), show.sourceFeedUrl())
                .flatMap(url -> HttpUrl.parse(url).stream())
                .toList();
        return fileUrl -> siteUrls.stream().anyMatch(siteUrl -> FileReferenceExtractor.isAtSite(fileUrl, siteUrl))
                || uploadsDirectory.findFile(fileUrl).isPresent();
    }

    /** Returns the stored files for {@code urls} and for the images that they reference, by URL. */
    public Map<String, StoredMediaFile> findWithImages(long showId, Collection<String> urls) {
        Map<String, StoredMediaFile> storedFilesByUrl = findByUrls(showId, urls);
        storedFilesByUrl.putAll(findByUrls(
                showId,
                storedFilesByUrl.values().stream()
                        .flatMap(storedFile -> storedFile.imageUrls().stream())
                        .toList()));
        return storedFilesByUrl;
    }

    /** Omits content that is withheld from exports because it was not public. */
    public void forEachStoredFile(long showId, Consumer<StoredMediaFile> action) {
        jdbc.sql(SELECT + "from media_file f where show_id = ? and status = 'COPIED' and not "
                        + NotPublicContentRepository.WITHHELD_CONDITION + "order by id")
                .param(showId)
                .withFetchSize(1_000)
                .query(row -> {
                    action.accept(mapStoredFile(row));
                });
    }

    /** If an episode has several previous files for one URL, the most recently stored comes last. */
    public void forEachPreviousFile(long showId, Consumer<PreviousFile> action) {
        jdbc.sql("""
                select old.episode_id, new.source_url, f.source_url, f.stored_at
                from media_ref old join media_file f using (key)
                join media_ref new on (new.key, new.episode_id) = (old.replacement_key, old.episode_id)
                where old.show_id = :show and old.replaced and not new.replaced and f.status = 'COPIED'
                  and not exists (select from media_file where key = new.key and status = 'COPIED')
                union all
                select episode_id, f.source_url, f.source_url, f.stored_at from media_file f join media_ref r using (key)
                where f.show_id = :show and outdated and not replaced and episode_id is not null
                order by stored_at
                """).param("show", showId).withFetchSize(1_000).query(row -> {
            action.accept(new PreviousFile(row.getLong(1), row.getString(2), row.getString(3)));
        });
    }

    public InputStream openContent(StoredMediaFile storedFile) throws IOException {
        return mediaStore.open(MediaStore.buildKey(storedFile.showId(), storedFile.id(), storedFile.sha256()), 0);
    }

    /** Returns the stored files for {@code urls}, by URL. A URL without a stored file is omitted. */
    public Map<String, StoredMediaFile> findByUrls(long showId, Collection<String> urls) {
        Map<String, StoredMediaFile> storedFilesByUrl = new HashMap<>();
        if (!urls.isEmpty()) {
            jdbc.sql(SELECT + """
                    from unnest(?) url, lateral (select * from media_file where key = media_key(?, url) limit 1) f
                    where status = 'COPIED'
                    """).params(urls.toArray(String[]::new), showId).query(row -> {
                storedFilesByUrl.put(row.getString("source_url"), mapStoredFile(row));
            });
        }
        return storedFilesByUrl;
    }

    private static StoredMediaFile mapStoredFile(ResultSet row) throws SQLException {
        long id = row.getLong("id");
        MediaKind kind = MediaKind.valueOf(row.getString("kind"));
        String contentType = row.getString("content_type");
        return new StoredMediaFile(
                id,
                row.getLong("show_id"),
                row.getString("source_url"),
                kind,
                row.getLong("size"),
                row.getString("sha256"),
                contentType,
                MediaFile.buildPath(id, requireNonNullElse(row.getString("stem"), kind.buildStem(null)), contentType),
                toStringList(row.getArray("redirects")),
                requireNonNullElse(toStringList(row.getArray("image_urls")), List.of()));
    }

    private static @Nullable List<String> toStringList(@Nullable Array array) throws SQLException {
        return array == null ? null : List.of((String[]) array.getArray());
    }
}
