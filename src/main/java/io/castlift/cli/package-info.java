/** The command line: one class per command. */
@NullMarked
package io.castlift.cli;

import org.jspecify.annotations.NullMarked;
