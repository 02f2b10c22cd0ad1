// What differs where a form's answers come from schools: several are read together, and each sends one.

/** Whether the page shows the answers of several schools together. */
export const isAcrossSchools = (form) => form.schools.length > 0;

/** Whether an answer is a school's, and not a person's. */
export const isPerSchool = (form) => form.settings.oncePer === "school";
