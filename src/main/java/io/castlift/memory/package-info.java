/** Bounds heap use, with reservations and with lists in temporary files. */
@NullMarked
package io.castlift.memory;

import org.jspecify.annotations.NullMarked;
