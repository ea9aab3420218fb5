package io.castlift.source.wordpress;

import static java.util.Objects.requireNonNullElse;

import io.castlift.http.url.HttpUrl;
import io.castlift.podcastspec.MediaFormat;
import io.castlift.podcastspec.MediaTypes;
import io.castlift.source.xml.XmlElement;
import java.util.HashSet;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/**
 * Extracts the audio URL of a post that has it only in a player: a block, a shortcode or a URL on its own line. A post
 * may also embed another post's episode, so these posts are read in a second pass, after all other episodes.
 */
final class EmbeddedAudioExtractor {
    private static final Pattern PLAYER = Pattern.compile(
            "(?im)(?:<audio\\b[^>]{0,2000}?\\ssrc=|<audio\\b[^>]{0,2000}>\\s*+<source\\b[^>]{0,2000}?\\ssrc="
                    + "|(?<!\\[)\\[(?:audio|powerpress|podcast|podloveaudio|sc_embed_player)\\b[^\\]]{0,2000}?(?:\\s(?:src|url|fileurl|mp3|m4a|ogg|wav)=|[\\s:\\]]))"
                    + "[\"']?+((?:https?:/)?/[^\\s\"'<>\\[\\]|]++)"
                    + "|(?:^|\\[embed])(https?://[^\\s\"'<>\\[\\]]+"
                    + MediaFormat.buildExtensionRegex(MediaFormat.Category.AUDIO) + ")(?:$|\\[/embed])");
    /** A player on a page or in a WordPress template embeds an episode that is published in another post. */
    private static final Pattern EXCLUDED_POST_TYPES = Pattern.compile("page|revision|product|nav_menu_item|wp_.*");

    private final Set<String> claimedUrls = new HashSet<>();
    private boolean hasDeferredPosts;

    static @Nullable String findAudioUrl(XmlElement post) {
        String text = post.findChildText("content:encoded");
        return text == null
                        || EXCLUDED_POST_TYPES
                                .matcher(requireNonNullElse(post.findChildText("wp:post_type"), ""))
                                .matches()
                ? null
                : PLAYER.matcher(text)
                        .results()
                        .map(match -> requireNonNullElse(match.group(1), match.group(2)))
                        .flatMap(url -> HttpUrl.isAbsolute(url)
                                ? Stream.of(url)
                                : HttpUrl.parse(post.findChildText("link"))
                                        .flatMap(pageUrl -> pageUrl.resolve(url))
                                        .map(match -> match.toUri().toString())
                                        .stream())
                        .findFirst()
                        .orElse(null);
    }

    /**
     * Returns false if an episode has already claimed {@code url}.
     *
     * @param published if false, {@code url} remains available to a later published post
     */
    boolean claimAudioUrl(String url, boolean published) {
        String schemelessUrl = url.replaceFirst("^\\w+://(?:www\\.)?", "");
        String path = StringUtils.substringBefore(schemelessUrl, '?');
        String audioKey = MediaTypes.isPlayable(null, path) ? path : schemelessUrl;
        return published ? claimedUrls.add(audioKey) : !claimedUrls.contains(audioKey);
    }

    void deferPost() {
        hasDeferredPosts = true;
    }

    boolean hasDeferredPosts() {
        return hasDeferredPosts;
    }
}
