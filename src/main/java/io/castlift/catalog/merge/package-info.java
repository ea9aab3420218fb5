/** The three-way merge of source values and edits. It has no I/O. */
@NullMarked
package io.castlift.catalog.merge;

import org.jspecify.annotations.NullMarked;
