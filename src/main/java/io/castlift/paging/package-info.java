/** Cursor-based pagination. */
@NullMarked
package io.castlift.paging;

import org.jspecify.annotations.NullMarked;
