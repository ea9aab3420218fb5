package io.castlift.cutover.rules;

import io.castlift.imports.staging.ChannelSnapshot;
import io.castlift.media.reference.MediaKind;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The state of the old host as observed by imports and checks.
 *
 * @param readError why the current read of the feed failed, if it was attempted
 * @param storedKinds the media kinds of the show-level files that are stored
 */
public record OldFeed(
        Redirect redirect,
        @Nullable String readError,
        ChannelSnapshot channel,
        boolean maybeCapped,
        List<OldEpisode> episodes,
        SourceFileIndex fileIndex,
        Set<MediaKind> storedKinds) {}
