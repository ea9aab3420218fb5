/** The requirements of Apple Podcasts and Spotify, and the table of media types. */
@NullMarked
package io.castlift.podcastspec;

import org.jspecify.annotations.NullMarked;
