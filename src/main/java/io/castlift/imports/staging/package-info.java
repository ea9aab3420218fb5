/** Downloads a source's pages and stages their records with COPY. */
@NullMarked
package io.castlift.imports.staging;

import org.jspecify.annotations.NullMarked;
