package io.castlift.imports.job;

import jakarta.persistence.EntityManager;

/** A Spring Data fragment that removes a job from the persistence context, which dirty-checks it before every query. */
public interface DetachingRepository {
    ImportJob detach(ImportJob job);

    record DetachingRepositoryImpl(EntityManager entityManager) implements DetachingRepository {
        @Override
        public ImportJob detach(ImportJob job) {
            entityManager.detach(job);
            return job;
        }
    }
}
