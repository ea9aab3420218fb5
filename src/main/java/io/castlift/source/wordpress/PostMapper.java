package io.castlift.source.wordpress;

import static java.util.Objects.requireNonNullElse;

import io.castlift.http.url.HttpUrl;
import io.castlift.source.EpisodeBuilder;
import io.castlift.source.EpisodeField;
import io.castlift.source.RecordSink;
import io.castlift.source.RecordType;
import io.castlift.source.SourceRecord;
import io.castlift.source.Tag;
import io.castlift.source.Transcript;
import io.castlift.source.xml.XmlElement;
import io.castlift.text.DateParser;
import io.castlift.text.TextNormalizer;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Maps one item of a WordPress export: an attachment, an episode with its comments, or another post. */
final class PostMapper {

    private static final Set<String> DISCARDED_STATUSES = Set.of("trash", "auto-draft", "inherit");

    private static final Map<String, EpisodeField> SSP_FIELDS = Map.of(
            "filesize_raw", EpisodeField.ENCLOSURE_LENGTH,
            "duration", EpisodeField.DURATION_SECONDS,
            "itunes_episode_number", EpisodeField.EPISODE_NUMBER,
            "itunes_season_number", EpisodeField.SEASON_NUMBER,
            "itunes_episode_type", EpisodeField.EPISODE_TYPE,
            "explicit", EpisodeField.EXPLICIT,
            "cover_image", EpisodeField.IMAGE_URL);

    private final XmlElement post;
    private final SiteMapper siteMapper;
    private final TermRegistry termRegistry;
    private final RecordSink sink;
    private final PostMeta meta;
    private final @Nullable String audioFileUrl;
    private final List<EnclosureMeta> enclosures;
    private final String postId;
    private final String status;
    private final EpisodeBuilder episode;

    PostMapper(
            XmlElement post,
            SiteMapper siteMapper,
            TermRegistry termRegistry,
            RecordSink sink,
            EpisodeBuilder episode) {
        this.episode = episode;
        this.post = post;
        this.siteMapper = siteMapper;
        this.termRegistry = termRegistry;
        this.sink = sink;
        this.meta = new PostMeta(post);
        this.audioFileUrl = meta.consumeFirst("audio_file");
        this.enclosures = EnclosureMeta.consumeAll(meta);
        this.postId = requireNonNullElse(
                post.findChildText("wp:post_id"), requireNonNullElse(post.findChildText("guid"), ""));
        this.status =
                requireNonNullElse(post.findChildText("wp:status"), "publish").toLowerCase(Locale.ROOT);
    }

    /** Emits the item, or defers it if its audio is only in a player. */
    void emitUnlessPlayerOnly(ExportValidator exportValidator, EmbeddedAudioExtractor audioExtractor) {
        String attachmentUrl = post.findChildText("wp:attachment_url");
        if (attachmentUrl != null) {
            sink.artwork(postId, attachmentUrl);
            exportValidator.recordAttachment(postId);
        } else if (findPlayerOnlyAudioUrl() != null) {
            audioExtractor.deferPost();
        } else {
            boolean isEpisode = hasDeclaredAudio() && !DISCARDED_STATUSES.contains(status);
            if (isEpisode) {
                Optional.ofNullable(audioFileUrl).ifPresent(url -> audioExtractor.claimAudioUrl(url, true));
                enclosures.forEach(enclosure -> audioExtractor.claimAudioUrl(enclosure.url(), true));
            }
            emitRecords(isEpisode, null, exportValidator);
        }
    }

    void emitIfPlayerOnly(ExportValidator exportValidator, EmbeddedAudioExtractor audioExtractor) {
        String audioUrl = findPlayerOnlyAudioUrl();
        if (audioUrl != null && post.findChildText("wp:attachment_url") == null) {
            emitRecords(audioExtractor.claimAudioUrl(audioUrl, status.equals("publish")), audioUrl, exportValidator);
        }
    }

    private boolean hasDeclaredAudio() {
        return audioFileUrl != null || enclosures.stream().anyMatch(EnclosureMeta::isEpisode);
    }

    private @Nullable String findPlayerOnlyAudioUrl() {
        return hasDeclaredAudio() || DISCARDED_STATUSES.contains(status)
                ? null
                : EmbeddedAudioExtractor.findAudioUrl(post);
    }

    private void emitRecords(boolean isEpisode, @Nullable String playerAudioUrl, ExportValidator exportValidator) {
        List<String> seriesKeys = mapSeriesKeys(
                audioFileUrl != null || "podcast".equals(post.findChildText("wp:post_type"))
                        ? TermRegistry.SERIES
                        : TermRegistry.CATEGORY);
        if (seriesKeys.isEmpty() && !termRegistry.isUnfiltered()) {
            return;
        }
        if (isEpisode) {
            seriesKeys.forEach(key -> episode.inSeries(siteMapper.qualifyId(key)));
            mapBasicFields();
            mapMediaFields();
            episode.offer(EpisodeField.ENCLOSURE_URL, playerAudioUrl);
            // The plugin's author takes precedence, and the post's author is the fallback.
            Optional.ofNullable(post.findChildText("dc:creator"))
                    .ifPresent(login -> siteMapper.addAuthor(login, episode));
            String imageId = consumeImageId();
            exportValidator.recordEpisode(episode.has(EpisodeField.IMAGE_URL) ? null : imageId);
            meta.getRemainingTags().forEach(episode::tag);
            sink.add(episode.artwork(imageId).build());
        } else {
            exportValidator.recordOtherPost(meta);
        }
        // The comments of a post that is not an episode are reported as orphans.
        post.getChildElements("wp:comment").forEach(this::emitComment);
    }

    /** Returns the keys of the post's series that match the series filter. Its other terms are mapped to tags. */
    private List<String> mapSeriesKeys(String taxonomy) {
        List<String> keys = new ArrayList<>();
        for (XmlElement term : post.getChildElements("category")) {
            String slug = term.findAttribute("nicename");
            if (slug != null && taxonomy.equals(term.findAttribute("domain"))) {
                keys.add(termRegistry.registerReferencedTerm(taxonomy, slug, term.findText()));
            } else {
                episode.tag(term.toTag());
            }
        }
        enclosures.stream()
                .map(EnclosureMeta::channel)
                .filter(Objects::nonNull)
                .forEach(channel -> keys.add(termRegistry.registerReferencedTerm(TermRegistry.CHANNEL, channel, null)));
        return keys.stream().filter(termRegistry::matchesFilter).toList();
    }

    private void mapBasicFields() {
        episode.id(siteMapper.qualifyId(postId)).slug(post.findChildText("wp:post_name"));
        // Podcast apps use the GUID in the site's feed, which often differs from the post's GUID.
        for (String key : List.of("ssp_original_guid", "ssp_guid", "_powerpress_guid")) {
            offerGuid(meta.consumeFirst(key));
        }
        offerGuid(post.findChildText("guid"));
        episode.offer(EpisodeField.TITLE, post.findChildText("title"));
        episode.offer(EpisodeField.BODY, PostContentFormatter.toHtml(post.findChildText("content:encoded")));
        episode.offer(EpisodeField.DESCRIPTION, post.findChildText("excerpt:encoded"));
        episode.offer(EpisodeField.SOURCE_LINK, post.findChildText("link"));
        episode.offer(EpisodeField.PUBLISHED_AT, normalizeDate(post.findChildText("wp:post_date_gmt")));
        episode.offer(EpisodeField.PUBLISHED_AT, normalizeDate(post.findChildText("pubdate")));
        // The local date of an unpublished post is only its save time.
        if (status.equals("publish")) {
            episode.offer(EpisodeField.PUBLISHED_AT, normalizeDate(post.findChildText("wp:post_date")));
        }
        // The password is not stored.
        String effectiveStatus = post.findChildText("wp:post_password") == null ? status : "password-protected";
        episode.tag(Tag.of("wp:status", effectiveStatus));
        if (!effectiveStatus.equals("publish")) {
            episode.notPublic();
        }
    }

    private @Nullable String consumeImageId() {
        return Stream.of("cover_image_id", "_thumbnail_id")
                .map(meta::consumeFirst)
                .filter(imageId -> imageId != null && !imageId.equals("0"))
                .findFirst()
                .orElse(null);
    }

    private void mapMediaFields() {
        if (audioFileUrl != null) {
            episode.offer(EpisodeField.ENCLOSURE_URL, audioFileUrl);
            SSP_FIELDS.forEach((key, field) -> episode.offer(field, meta.consumeFirst(key)));
        }
        Optional.ofNullable(meta.consumeFirst("transcript_file"))
                .ifPresent(url -> episode.transcript(new Transcript(url, null, null, null)));
        Optional<EnclosureMeta> primaryEnclosure = enclosures.stream()
                .filter(enclosure -> audioFileUrl == null
                        ? enclosure.isEpisode()
                        : enclosure.url().equals(audioFileUrl))
                .min(Comparator.comparing(
                        enclosure -> enclosure.channel() == null || !termRegistry.isSelected(enclosure.channel())));
        primaryEnclosure.ifPresent(enclosure -> enclosure.offerTo(episode));
        enclosures.stream()
                .filter(enclosure -> !primaryEnclosure.equals(Optional.of(enclosure)))
                .forEach(otherEnclosure -> episode.tag(otherEnclosure.toTag()));
    }

    private void offerGuid(@Nullable String guid) {
        episode.offer(EpisodeField.GUID, guid == null ? null : HttpUrl.unescapeAmpersands(guid));
    }

    /**
     * Emits only approved comments, excluding pingbacks and trackbacks, and omits the commenter's e-mail and IP
     * address.
     */
    private void emitComment(XmlElement comment) {
        String type = requireNonNullElse(comment.findChildText("wp:comment_type"), "comment");
        if (!"1".equals(comment.findChildText("wp:comment_approved")) || !type.equals("comment")) {
            return;
        }
        String commentId = comment.findChildText("wp:comment_id");
        if (commentId == null) {
            String reason = "A comment on post " + postId + " has no id.";
            sink.add(new SourceRecord.Unreadable(RecordType.COMMENT, null, null, reason));
            return;
        }
        String parentId = comment.findChildText("wp:comment_parent");
        String date = normalizeDate(comment.findChildText("wp:comment_date_gmt"));
        sink.add(new SourceRecord.Comment(
                siteMapper.qualifyId(commentId),
                siteMapper.qualifyId(postId),
                parentId == null || parentId.equals("0") ? null : siteMapper.qualifyId(parentId),
                TextNormalizer.toPlainText(comment.findChildText("wp:comment_author")),
                PostContentFormatter.toHtml(comment.findChildText("wp:comment_content")),
                date == null ? null : DateParser.parse(date)));
    }

    /** WordPress writes a missing date as the year 0, which some versions format as the year -1. */
    private static @Nullable String normalizeDate(@Nullable String text) {
        return text == null || text.startsWith("0000") || text.contains(" -0001 ") ? null : text;
    }
}
