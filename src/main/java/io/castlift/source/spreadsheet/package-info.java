/** CSV files with one episode per row. */
@NullMarked
package io.castlift.source.spreadsheet;

import org.jspecify.annotations.NullMarked;
