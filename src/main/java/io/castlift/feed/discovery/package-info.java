/** Resolves a website URL or an Apple Podcasts link to a feed URL. */
@NullMarked
package io.castlift.feed.discovery;

import org.jspecify.annotations.NullMarked;
