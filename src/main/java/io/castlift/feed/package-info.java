/** Starts imports and syncs of a feed, through the API and for add-ons. */
@NullMarked
package io.castlift.feed;

import org.jspecify.annotations.NullMarked;
