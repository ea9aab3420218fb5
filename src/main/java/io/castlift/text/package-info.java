/** Parsers of dates, durations and numbers, and text normalization. */
@NullMarked
package io.castlift.text;

import org.jspecify.annotations.NullMarked;
