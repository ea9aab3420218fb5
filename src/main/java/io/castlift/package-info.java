/** Castlift moves a podcast to a new host. Each subpackage is one module. */
@NullMarked
package io.castlift;

import org.jspecify.annotations.NullMarked;
