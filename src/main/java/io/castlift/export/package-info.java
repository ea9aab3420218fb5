/** Writes a show as an RSS feed, a ZIP archive or a directory. */
@NullMarked
package io.castlift.export;

import org.jspecify.annotations.NullMarked;
