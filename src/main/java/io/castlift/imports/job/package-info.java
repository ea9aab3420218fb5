/** The job entity, its repository, its lease and its Quartz trigger. */
@NullMarked
package io.castlift.imports.job;

import org.jspecify.annotations.NullMarked;
