/** Matches staged records to stored episodes and shows, and detects withdrawals. */
@NullMarked
package io.castlift.imports.matching;

import org.jspecify.annotations.NullMarked;
