/** RSS and Atom feeds, mapped from ROME's items. */
@NullMarked
package io.castlift.source.rss;

import org.jspecify.annotations.NullMarked;
