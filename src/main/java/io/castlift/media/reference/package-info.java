/** Extracts file references from fields, tags and show notes, and detects content types. */
@NullMarked
package io.castlift.media.reference;

import org.jspecify.annotations.NullMarked;
