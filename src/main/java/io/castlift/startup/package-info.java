/** The data directory, startup errors and the handling of an exhausted heap. */
@NullMarked
package io.castlift.startup;

import org.jspecify.annotations.NullMarked;
