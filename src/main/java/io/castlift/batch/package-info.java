/** Imports of many feeds, each in its own job, with a concurrency limit per host. */
@NullMarked
package io.castlift.batch;

import org.jspecify.annotations.NullMarked;
