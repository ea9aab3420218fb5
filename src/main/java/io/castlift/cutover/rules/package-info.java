/** The pure function from the observations of a check to its findings. */
@NullMarked
package io.castlift.cutover.rules;

import org.jspecify.annotations.NullMarked;
