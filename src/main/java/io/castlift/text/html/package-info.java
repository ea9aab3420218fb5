/** Scans and sanitizes the HTML of show notes. */
@NullMarked
package io.castlift.text.html;

import org.jspecify.annotations.NullMarked;
