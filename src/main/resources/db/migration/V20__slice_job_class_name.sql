update qrtz_job_details set job_class_name = 'io.castlift.imports.pipeline.SliceJob'
where job_class_name = 'io.castlift.imports.job.SliceJob';
