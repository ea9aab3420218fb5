/** Runs a job in slices: the read, apply and finish steps, and undo. */
@NullMarked
package io.castlift.imports.pipeline;

import org.jspecify.annotations.NullMarked;
