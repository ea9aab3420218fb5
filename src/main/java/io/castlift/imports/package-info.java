/** Starts and queries import jobs, and declares their events and hooks. */
@NullMarked
package io.castlift.imports;

import org.jspecify.annotations.NullMarked;
