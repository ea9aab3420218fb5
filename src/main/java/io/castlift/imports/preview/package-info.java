/** Dry runs, which read and match a source without changing a show. */
@NullMarked
package io.castlift.imports.preview;

import org.jspecify.annotations.NullMarked;
