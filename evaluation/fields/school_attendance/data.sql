CREATE TABLE kids AS
SELECT s, 700100 + 11 * s AS id, s % 4 AS school, 7 + below(5, u(s, 'grade')) AS grade, u(s, 'meals') < 0.3 AS meals,
    0.04 + 0.3 * u(s, 'risk') ** 3 + 0.04 * meals::INT AS risk
FROM range(96) t(s);

CREATE TABLE days AS
SELECT row_number() OVER (ORDER BY n) AS d, DATE '2024-09-09' + n::INT AS day
FROM range(54) t(n) WHERE n % 7 < 5;

COPY (
    SELECT 31 + k AS schoolId, ['Birchfield Academy', 'Kingsmead High', 'St Oswin College', 'Riverside School'][k + 1] AS schoolName,
        ['North', 'South', 'South', 'North'][k + 1] AS districtArea, ['Ms Adair', 'Mr Boateng', 'Dr Crewe', 'Mrs Dhillon'][k + 1] AS principalName,
        'E' || (138200 + 37 * k) AS ministryRef
    FROM range(4) t(k)
) TO 'schools.csv';

COPY (
    SELECT id AS studentId,
        ['Ava', 'Bilal', 'Cleo', 'Dylan', 'Esme', 'Felix', 'Gwen', 'Hamza', 'Isla', 'Jude', 'Kira', 'Leon'][s % 12 + 1] || ' ' || ['Archer', 'Begum', 'Costa', 'Dunne', 'Eze', 'Frost', 'Gill', 'Novak'][s // 12 + 1] AS studentName,
        31 + school AS schoolId, grade AS gradeLevel, CASE WHEN s % 2 = 0 THEN 'F' ELSE 'M' END AS gender,
        [['Mr Hale', 'Ms Imrie', 'Mrs Joshi'], ['Mr Keane', 'Ms Lowry', 'Mr Mbeki'], ['Ms Nolan', 'Mr Orr', 'Mrs Patel'], ['Ms Quinn', 'Mr Rowe', 'Ms Sykes']][school + 1][below(3, u(s, 'room')) + 1] AS homeroomTeacher,
        CASE WHEN meals THEN 'Y' ELSE 'N' END AS freeMealsFlag, CASE WHEN u(s, 'sen') < 0.18 THEN 'Y' ELSE 'N' END AS specialEdFlag,
        pick(['English', 'Urdu', 'Polish', 'Portuguese'], u(s, 'language') ** 2.5) AS homeLanguage,
        pick(['Bus', 'Walk', 'Car', 'Bicycle'], u(s, 'travel') ** 1.3) AS transportMode, round(0.3 + 9 * u(s, 'far') ** 2, 1) AS homeDistanceKm,
        make_date(2019 - grade, 9, 1) + below(364, u(s, 'born')) AS birthDate, make_date(2031 - grade, 9, 3) AS admissionDate,
        CASE WHEN u(s, 'locker') < 0.8 THEN 'L' || (200 + s) END AS lockerRef
    FROM kids ORDER BY s
) TO 'students.csv';

COPY (
    WITH m AS (
        SELECT *, s * 100 + d AS i, u(i, 'absent') < risk + 0.03 * (isodow(day) = 5)::INT AS absent,
            NOT absent AND u(i, 'tardy') < 0.03 + 0.2 * u(s, 'sleepy') ** 2 AS tardy,
            CASE WHEN absent THEN pick(['Illness', 'Illness', 'Illness', 'Medical Appointment', 'Family Vacation', 'No Reason Given', 'No Reason Given', 'Suspension'], u(i, 'why') ** 1.15) END AS why
        FROM kids, days
    )
    SELECT 9000000 + row_number() OVER (ORDER BY d, s) AS recordId, id AS studentId, day AS attendanceDate, '2024/25' AS academicYear,
        CASE WHEN absent THEN 'Absent' WHEN tardy THEN 'Tardy' ELSE 'On Time' END AS markDesc, left(markDesc, 1) AS markCode,
        (NOT absent)::INT AS presentFlag, why AS absenceReason,
        CASE WHEN absent THEN CASE WHEN why IN ('Illness', 'Medical Appointment', 'Suspension') OR u(i, 'excuse') < 0.15 THEN 'Y' ELSE 'N' END END AS excusedFlag,
        CASE WHEN tardy THEN 3 + below(50, u(i, 'minutes') ** 2) END AS minutesTardy,
        CASE WHEN absent THEN 6 WHEN minutesTardy > 30 THEN 1 ELSE 0 END AS periodsMissed,
        CASE WHEN absent THEN (u(i, 'call') < 0.6 + 0.07 * school)::INT END AS guardianContacted,
        pick(['Teacher Portal', 'Kiosk', 'Front Office'], u(i, 'entry') ** 2) AS entryMethod,
        day + TIME '16:00:00' + to_seconds(below(7200, u(i, 'sync'))) AS lastSyncedAt, 1 + below(3, u(i, 'version') ** 6) AS rowVersion
    FROM m ORDER BY d, s
) TO 'attendance.csv';
