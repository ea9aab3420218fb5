/** Shows and episodes: controllers, services and repositories. */
@NullMarked
package io.castlift.catalog;

import org.jspecify.annotations.NullMarked;
